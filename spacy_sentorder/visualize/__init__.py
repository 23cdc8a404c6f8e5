"""HTML pictures of results, and the page of a study."""
