"""The words of the build guide. The pack, the manual and the kit's cards all quote them."""
