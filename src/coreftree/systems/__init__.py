"""What a system must supply, the shared linear scorer, and a module or folder for each system."""
