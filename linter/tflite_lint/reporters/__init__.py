"""Reports as text, JSON or SARIF. Reporters only format."""
