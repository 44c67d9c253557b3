"""Each benchmark is a module here whose `main(options)` prints Markdown tables."""
