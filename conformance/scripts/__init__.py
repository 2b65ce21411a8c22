"""Scripts with the operators that the real converter made of them."""
