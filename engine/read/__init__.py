"""Reading an index shard by shard, in ranges of sequence numbers."""
