"""What is kept between restarts. Each module here holds one kind of thing; migrations/ defines the schema.

`Services` opens every store, which is also how quotas and erasing come to know of its tables.
"""
