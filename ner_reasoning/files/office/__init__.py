"""What Word and PowerPoint files share: packages, runs, drawings, and the markup that is kept."""
