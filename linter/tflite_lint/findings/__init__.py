"""From a target's facts to diagnostics: root causes, suppression, grouping, wording."""
