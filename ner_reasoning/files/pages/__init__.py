"""Files whose copies are rebuilt from pixels: what PDFs and scans have in common."""
