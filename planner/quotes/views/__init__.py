"""The pages. `customer_link` and `requests.ask` are for customers; the rest are for sales."""
