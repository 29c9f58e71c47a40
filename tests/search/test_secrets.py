import pytest

from search import secrets

FILLING = "EXAMPLEexample0000" * 2


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("Her key is ", f"sk-proj-{FILLING}", "."),
        ("令牌是", f"ghp_{FILLING}", "。"),
        ("AWS: ", "AKIA" + "EXAMPLE0" * 2, ""),
        ("", f"eyJ{FILLING}.eyJ{FILLING}.{FILLING}", " is it"),
        ("Use ", f"-----BEGIN RSA PRIVATE KEY-----\n{FILLING}\n-----END RSA PRIVATE KEY-----", " there"),
        ("postgres://ann:", "s3cret", "@db/app"),
        ("Authorization: Bearer ", FILLING, ""),
        ("MY_API_KEY=", FILLING, ""),
        ("My password is ", "hunter2", ", by the way."),
        ("My password for example.org is ", "Xy7!kk29", ""),
        ("Password for ann@example.org is ", "Xy7!kk29", ""),
        ("Das Passwort meines Routers ist ", "Xy7!kk29", ""),
        ("Die PIN meiner Karte ist ", "4821", ""),
        ("Login: ann / pw: ", "Xy7!kk29", ""),
        ("Card ", "4111 1111 1111 1111", " 0927"),
        ("My password is ", "sunshine", " and I cannot log in"),
        ("The wifi password is ", "sunflower", "."),
        ("The password for the router is ", "Tr0ub4dor&3", "."),
        ('Her passphrase is "', "correct horse battery", '".'),
        ("Mein Passwort lautet ", "Sommer2024!", ""),
        ("My passphrase is ", "correct horse battery staple", "."),
        ("My passphrase is ", "my dog has seven fleas", " and I cannot log in."),
        ("The passphrase for the disk is ", "salt and pepper make soup", ", I think."),
        ("Passphrase: ", "Tr0ub4dor horse battery staple", "\nThanks"),
        ("My password is ", "correct horse battery staple", ""),
        ('The wifi password is "', "blue elephant", '". Tell Bob.'),
        (
            "My seed phrase is ",
            "witch collapse practice feed shame open despair creek road again ice least",
            "",
        ),
        ("Meine Passphrase lautet ", "grüner Hund tanzt Tango", "."),
        ("The password to my router is ", "sunflower", "."),
        ("The password to Gmail is ", "hunter2", "."),
        ("I changed my password to ", "hunter2", " and it is fine."),
        ("My password is ", "tomato", "."),
        ("Mein Passwort ist ", "Sonnenblume", ""),
        ("Mein Passwort ist ", "Honig", "."),
        ("Mein Passwort lautet ", "sonnenblume", " und geht nicht."),
        ("Mon mot de passe est «", "tournesol", "»."),
        ("Mi contraseña es ", "girasol7", "."),
        ("我的密码是", "sunflower", "。"),
        ("我的密码是", "abc12345", "。"),
        ("Her PIN is ", "4821", "."),
        ("Pays with ", "4111 1111 1111 1111", " 12/27"),
        ("Amex ", "378282246310005", "."),
    ],
)
def test_a_secret_is_found_and_nothing_around_it(before, secret, after):
    assert secrets.find(before + secret + after) == [(len(before), len(before + secret))]


@pytest.mark.parametrize(
    "text",
    [
        "Her phone number is +49 151 2345 6789, and her passport is C01X00T47.",
        "Her IBAN is DE89 3704 0044 0532 0130 00.",
        "The order number is 4111111111111111.",
        "The parcel is 4111 1111 1111 1112.",
        "The fix is commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "The tenant is 0193a7c2-5b1e-7c3a-9d42-1f0e8a6b7c55.",
        "Uses sk-learn-pipelines-for-everything-2024.",
        "My password is too weak. Her password is expired. The password is wrong.",
        "Her password manager is 1Password, and her password is stored in it.",
        "Lives in Pune, PIN code 411001. Postal PIN is 560001. Uses GPIO pin 101 for the LED.",
        "Forgot the password to Gmail.",
        "The password is 12 characters long.",
        "Mein Passwort ist abgelaufen.",
        "Mein Passwort ist falsch. Das Passwort ist ungültig. Ihr Passwort ist leider nicht mehr gültig.",
        "Mein Passwort ist zu kurz. Das Passwort ist im Tresor.",
        "Mon mot de passe est expiré. Le mot de passe est trop faible. Le mot de passe est obligatoire.",
        "Mi contraseña es incorrecta. La contraseña es muy débil. Minha senha é fraca.",
        "My passphrase is too long. Her passphrase is stored in a vault. The passphrase is in my safe.",
        "My password was compromised last week. The password is required every time.",
        "I need to reset my password to access Gmail. Please reset my password to default.",
        "My password is rejected every single time. Changed the password to keep hackers away.",
        "My seed phrase is stored offline. My seed phrase is engraved on a steel plate.",
        "My recovery phrase is in a bank deposit box. My seed phrase was stolen last year.",
        "Mein Passwort ist kompromittiert. Mein Passwort ist seit gestern abgelaufen.",
        "Das Passwort ist auf dem Router. Das Passwort ist für alle Mitarbeiter gleich.",
        "Mon mot de passe est compromis. Mon mot de passe est sur mon bureau.",
        "La contraseña es temporal. Mi contraseña es igual que antes. Minha senha é antiga.",
        "La password è necessaria. Пароль — это набор символов. 비밀번호는 절대로 공유하지 마세요.",
        "A passphrase is a sequence of several dictionary entries.",
        "My password is really bad. The password is case sensitive. My password is not working.",
        "My password is the name of my first dog. The password is stored somewhere safe.",
        "The token limit is 128000, and her secret is patience.",
        "password = os.environ['PASSWORD']",
    ],
)
def test_ordinary_numbers_ids_and_talk_of_passwords_are_no_secrets(text):
    assert secrets.find(text) == []
