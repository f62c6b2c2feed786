"""From input lines to output rows, with any back end."""
