"""The client for engine processes that the protocol cases, the soak and the match scripts share."""
