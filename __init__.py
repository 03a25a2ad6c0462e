"""Works out what the documents of an Elasticsearch or OpenSearch index are about."""
