"""What a maker prints: the kit as a PDF, and the diagrams of the build guide."""
