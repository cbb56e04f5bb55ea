"""Knowledge points."""
