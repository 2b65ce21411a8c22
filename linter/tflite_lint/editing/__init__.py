"""What an editor needs beyond a report: half-typed code made readable, and facts about a place in it."""
