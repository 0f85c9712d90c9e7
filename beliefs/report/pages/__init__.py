"""The pages: each module reads marts, and gives a template its tables and charts."""
