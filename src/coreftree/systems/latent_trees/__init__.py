"""`latent-trees`: the system of Fernandes, dos Santos & Milidiú 2014."""
