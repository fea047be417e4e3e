"""Pictures of boards and sets."""
