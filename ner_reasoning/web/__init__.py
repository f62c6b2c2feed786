"""Holds the pages and the HTTP server."""
