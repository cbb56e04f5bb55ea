"""The methods of three published papers, selectable beside the default."""
