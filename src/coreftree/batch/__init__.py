"""Many documents to one output: their order, the journal, and Dask."""
