"""The rule that grew a network, measured from its dated edges."""
