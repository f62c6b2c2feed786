"""Holds what PDFs and scans share, since the copies of both are rebuilt from pixels."""
