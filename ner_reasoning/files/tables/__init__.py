"""Reads CSV files and Excel workbooks, and writes them back."""
