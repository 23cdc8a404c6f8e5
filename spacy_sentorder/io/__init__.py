"""Files, tables, streams and the cluster."""
