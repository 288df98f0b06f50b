"""What the networks see: features of lines, for boundaries, and of spans, for links."""
