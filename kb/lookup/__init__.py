"""Reading a knowledge base: queries from the library, and a little Python around them."""
