"""The ways out of this computer: addresses, links, the certificate, exports and Discord."""
