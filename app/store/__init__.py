"""What is kept between restarts. Each module here holds one kind of thing; migrations/ defines the schema."""
