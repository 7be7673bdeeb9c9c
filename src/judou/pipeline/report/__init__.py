"""A run's report: one HTML page with no script and nothing to fetch, and a short form in Markdown."""
