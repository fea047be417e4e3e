"""The painter of Carcassonne tiles."""
