"""Holds the page on which a person checks what will be hidden."""
