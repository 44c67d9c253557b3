"""Pages in, records out. The only place that reads pages or the network."""
