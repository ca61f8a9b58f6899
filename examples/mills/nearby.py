# Which of a firm's suppliers are near Lyon? Run it with: relata run nearby.py --map nearby.html
firm    = entity(name="Verrault Weaving")
sellers = follow(start=firm, relation="supplies", direction="in")
places  = geocode(items=sellers, via="based in")
radius  = 300
nearby  = within(places=places, of="Lyon", km=radius)
answer  = plot(places=nearby)
