"""What all charts share: colours, layout, and the scripts that draw them."""
