"""The requests that every job needs: bulk writes, scans, and those about whole indices."""
