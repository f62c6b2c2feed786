"""Holds what Word and PowerPoint files share: packages, runs, drawings and allowed markup."""
