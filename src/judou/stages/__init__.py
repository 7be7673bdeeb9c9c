"""One function per DAG node: folders and a plan in, a folder out."""
