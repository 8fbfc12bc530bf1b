//! Which numbers and words are codes.

use crate::{check, mask};

#[test]
fn codes_are_masked_in_each_language() {
    check(
        mask::CODE,
        &[
            "Hello\nYour verification code is ⟦482913⟧. It expires in 10 minutes.",
            "Anmeldung\nIhr Bestätigungscode lautet: ⟦482913⟧",
            "Überweisung\nDie TAN für Ihre Überweisung über 1.250,00 EUR am 04.01.2027 lautet ⟦482913⟧.",
            "Connexion\nVotre code à usage unique : ⟦482 913⟧",
            "Hola\nTU CÓDIGO DE VERIFICACIÓN ES ⟦4829⟧",
            "Ciao\nIl tuo codice di verifica è ⟦482913⟧.",
            "Olá\nUse o código ⟦482913⟧ para entrar na sua conta.",
            "Hallo\nJe inlogcode is ⟦48291⟧.",
            "Hej\nDin engångskod är ⟦482913⟧.",
            "Witaj\nTwój kod weryfikacyjny to ⟦482913⟧.",
            "Здравствуйте\nКод подтверждения: ⟦4829⟧. Никому не сообщайте его.",
            "Merhaba\nDoğrulama kodunuz: ⟦482913⟧",
            "お知らせ\n認証コードは⟦４８２９１３⟧です。",
            "通知\n您的验证码为⟦482913⟧，5分钟内有效。",
            "안내\n인증번호 [⟦482913⟧]를 입력해 주세요.",
            "مرحبا\nرمز التحقق الخاص بك هو ⟦٤٨٢٩١٣⟧",
        ],
    );
}

#[test]
fn codes_are_masked_in_each_shape_and_place() {
    check(
        mask::CODE,
        &[
            "⟦482913⟧ is your Example code",
            "⟦G-482913⟧ is your verification code\nType ⟦482913⟧.",
            "Your confirmation code: ⟦QXZ-KWP⟧\nUse it to sign in.",
            "Sign in\nHere is the Steam Guard code you need:\n\n⟦F7K2Q⟧\n\nThanks",
            "Sign in\nYour one-time code:\n\n⟦4 8 2 9 1 3⟧",
            "Sign in\nYour one-time code:\n\n⟦4\n8\n2\n9⟧",
            "Hi\nYour login code is ⟦2019⟧.",
            "Hi\nYour temporary password is ⟦x7Kp2mQ9⟧",
            "Hi\nYour temporary login code is ⟦plum-oak-river-jade⟧",
            "Hi\nYour code is ⟦482913⟧",
            "Hi\nYour code:⟦482913⟧",
            "Hi\nYour login code\n\n# ⟦482913⟧",
            "Hi\nYour login code is ⟦482913⟧.Thanks",
            "Hi\nUse ⟦4829⟧ as your Example account security code.",
            "Hi\nHere is your verification code. Type it where you started.\n\n⟦A7K2Q9⟧",
            "Hi\nYour OTP is ⟦482-913⟧",
            "Hi\nEnter ⟦482913⟧ to verify your identity.",
            "Verify your email\nEnter this in the window that you have open:\n\n⟦482913⟧",
            "Hi\nWe noticed a new device. Please enter the following verification code on\nthe page: ⟦482913⟧",
            "Recovery\nYour backup codes:\n\n⟦1234 5678⟧\n⟦8765 4321⟧",
            "Fwd: hello\nIs ⟦482 913⟧ right?\n\n> Your security code is ⟦482913⟧.",
        ],
    );
}

#[test]
fn other_numbers_beside_a_code_stay() {
    check(
        mask::CODE,
        &[
            "Payment\nYour one-time code for order 55120934 (total $1299.00, card ending in 4421) is ⟦482913⟧.",
            "Payment\nThe security code for your order is ⟦482913⟧. Call +1 800 555 0199 or (415) 555-0134.",
            "Sign in\nYour code is ⟦482913⟧, valid until 2027-01-04 12:30.\n\nCustomer number:\n77120934\n\n© 2027 Example, 1600 Main St, CA 94043",
            "Login\nUse the 6-digit code ⟦482913⟧ within 10min. Ticket #771209.",
            "認証\n認証コード：⟦482913⟧\n注文番号：77120934\n2027年1月4日 12800円",
        ],
    );
}

#[test]
fn mail_with_other_codes_and_numbers_is_untouched() {
    check(
        mask::CODE,
        &[
            "Your order 482913 has shipped\nTracking number: 1Z999AA10123456784. Total: 1299 EUR.",
            "Winter sale\nUse code SAVE20 at checkout. It expires on 31/01/2027. Sign in to shop.",
            "A gift\nYour one-time discount code: 482913",
            "Your flight is booked\nConfirmation code: K7X2QP\nPlease verify your passport details.",
            "Your booking\nConfirmation code: 48291377",
            "Build failed\nThe login test ended with error code 40013 in commit a1b2c3d.",
            "Your confirmation code: K7X2QP\nYour flight leaves at 10:40.",
            "Planning\nMeeting ID: 812 3456 7890\nPasscode: 482913",
            "Address\nOur zip code is 94043 and the area code is 415.",
            "Ihre Bestellung\nIhr Gutscheincode: WINTER27\nKundennummer: 482913",
            "Commande\nVotre code postal : 75011. Code promo : HIVER27",
            "Ваш заказ\nПромокод 482913 действует до 31.01.2027.",
            "Review\nI wrote this code in 2019 and it has 12000 lines.",
            "New sign-in\nWe saw a login from 203.0.113.7 on 4 January 2027 with Chrome 131.",
        ],
    );
}
