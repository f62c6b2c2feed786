"""What every back end shares, from input lines to output rows. Nothing here needs torch."""
