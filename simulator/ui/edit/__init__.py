"""The Edit view: painting a world and setting its rules."""
