def test_smoke(ann, client):
    p = ann.propose("language", "de", reason="x")
    assert ann.host.browser("ann").get(f"/confirm/{p['id']}").status_code == 200
    assert client.get(f"/confirm/{p['id']}", follow=True).status_code == 200
    ann.save("language", "de")
    ann.keep(ann.upload("hello there"))
    url = ann.host.post("/sign-in-links", {"user": "ann", "next": "/me/"})["url"]
    assert client.get(url).status_code == 200
    assert client.post(url, follow=True).redirect_chain == [("/me/", 302)]
