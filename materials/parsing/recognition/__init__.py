"""Text from pictures and speech. Only these modules import the libraries of the extras."""
