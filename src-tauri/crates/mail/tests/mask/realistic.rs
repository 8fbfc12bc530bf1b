//! Whole messages, worded as services and people word them.

use crate::{check, mask};

#[test]
fn only_the_codes_are_masked() {
    check(
        mask::CODE,
        &[
            "Please confirm it's you\nHi Ann,\n\nSomeone is trying to access your account from a new device. If it was you, enter this number:\n\n⟦730218⟧\n\nIf not, call 0800 123 4567.",
            "Complete your purchase\nTo approve your payment of £84.20 to Acme Ltd, enter ⟦730218⟧. Never share this code.",
            "Your PIN\nYour one-time PIN for the card ending 4412 is ⟦7302⟧.",
            "Almost there\nFinish creating your account with the code ⟦7K2-Q9F⟧.",
            "Your access code\nAccess code: ⟦7K2Q9F⟧\nIt is good for 15 minutes.",
            "Reset request\nWe got a request to reset your password. Your code: ⟦73021844⟧",
            "Ihr Code\nGuten Tag,\n\nbitte geben Sie ⟦730 218⟧ ein, um fortzufahren. Der Code ist 10 Minuten gültig.\n\nKundennummer 5512093",
            "Zahlung freigeben\nIhr Freigabecode für die Zahlung an Müller GmbH (Rechnung 2027-0012): ⟦730218⟧",
            "Votre code\nBonjour,\n\nVoici votre code de confirmation pour valider votre paiement de 84,20 € :\n⟦730218⟧",
            "Tu clave\nTu clave temporal es ⟦7302⟧ y vence en 5 minutos.",
            "Je code\nGebruik ⟦730218⟧ om je e-mailadres te bevestigen.",
            "Kod\nAby potwierdzić przelew na kwotę 1200,00 zł, wpisz kod: ⟦730-218⟧",
            "Вход\n⟦7302⟧ — ваш код для входа. Заказ № 5512093 ждёт оплаты.",
            "Giriş\nHesabınıza giriş yapmak için ⟦730218⟧ kodunu kullanın.",
            "Kod\nAnge ⟦730218⟧ för att logga in.",
            "【Example】確認\n以下の番号を入力してください。\n\n⟦730218⟧\n\n有効期限は10分間です。",
            "【示例】验证码\n【示例】⟦730218⟧（登录验证码），请勿泄露。客服电话95588。",
            "支付\n您正在支付订单5512093，金额1299元，验证码⟦730218⟧，请勿告诉他人。",
            "인증\n요청하신 인증번호는 ⟦7302⟧입니다. 고객센터 1588-1234",
            "تأكيد\nاستخدم الرمز ⟦730218⟧ لإتمام العملية.",
            "Hi\nYour verification code is ⟦7302 1844⟧ (reference 5512093).",
            "Hi\nYour verification code is\n⟦730218⟧\nand is valid for 10 minutes.",
            "Hi\nYour login token: ⟦a1b2c3d4⟧",
            "Hi\nYour verification code for Example ID is ⟦730218⟧",
            "Hi\nYour Example ID code is: ⟦730218⟧",
            "Hi\nCode to verify your phone number: ⟦730218⟧",
            "Verify your phone\nTo verify your phone, use ⟦730218⟧.",
            "Hi\nYour 2FA: ⟦730218⟧",
            "Hi\nPasscode for member login: ⟦7302⟧",
            "Two-step verification is on\nYou will need a code when you sign in. Questions? Quote case 5512093 or write to PO Box 10234.",
            "Your parcel\nYour pickup is ready in locker 1204. Tracking code 3SABCD1234567.",
            "Payment verified\nWe verified your payment of 125000 JPY for invoice INV-20931.",
            "Login bug\nThe login code in PR 4821 times out after 30000 ms on port 8080.",
            "Welcome\nYour account is activated. Your customer number is 730218. Use code WELCOME10 for 10% off.",
            "Spring offer\nGet 20% off with code SPRING2027. The offer expires on Sunday.",
            "Your trip\nYour confirmation code is HM4K2Q9XZA. Check-in is at 15:00.",
            "Appointment\nPlease confirm your appointment on 12 March 2027 at 1450 Oak Street.",
            "Password changed\nYour password was changed on 4 Jan 2027 from Berlin 10115. Call 030 1234567.",
            "Buchungsbestätigung\nIhr Buchungscode lautet K7X2QP. Bitte melden Sie sich zum Check-in an.",
        ],
    );
}

#[test]
fn only_the_secret_links_are_masked() {
    check(
        mask::LINK,
        &[
            "Welcome\nTap below to finish signing in. It expires in 15 minutes.\n\nContinue ⟦https://e.example/l/Zk3PqL8xW2⟧",
            "Trouble getting in?\nWe got a request to reset your password.\n\nIf that was you, go on below.\n\n⟦https://e.example/r/Zk3PqL8xW2⟧",
            "Ihr Zugang\nMelden Sie sich mit diesem Link an:\n⟦https://e.example/s/Zk3PqL8xW2⟧",
            "Hi\n⟦https://e.example/auth/callback?code=Zk3PqL8xW2⟧",
            "Hi\n⟦https://e.example/login/Zk3PqL8xW2Zk3PqL8xW2⟧",
            "Hi\nOpen ⟦www.e.example/reset?token=Zk3PqL8xW2⟧ or ⟦e.example/reset?token=Zk3PqL8xW3⟧",
            "Your statement is ready\nSign in to see it: https://bank.example/login?ref=email2027",
            "Your order\nTrack it: https://shop.example/t/1Z999AA10123456784\nSign in to your account: https://shop.example/account",
            "Planning\nJoin: https://meet.example/j/81234567890?pwd=Zk3PqL8xW2",
            "Notes\nHere is the link to the notes: https://docs.example/d/1Zk3PqL8xW2Zk3PqL8xW2/edit",
            "PR\nFix password reset: https://git.example/acme/app/pull/48213",
        ],
    );
}
