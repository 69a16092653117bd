"""One router for each kind of thing. A route authorises, calls the service that the page calls, and responds."""
