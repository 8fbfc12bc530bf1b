//! Which links are secret.

use crate::{check, mask};

#[test]
fn a_link_is_masked_for_its_address() {
    check(
        mask::LINK,
        &[
            "Hi\n⟦https://example.com/reset-password?token=abc⟧.",
            "Hi\nGo to ⟦<https://example.com/auth/magic/9f8e7d6c5b4a>⟧ now.",
            "Hi\n⟦https://example.com/__/action?mode=signIn&oobCode=Zk3PqL8xW2⟧",
            "Hi\n⟦https://t.example/c?u=https%3A%2F%2Fexample.com%2Fverify%2F9f8e7d6c5b4a⟧",
            "Hi\n⟦example://login?token=9f8e7d6c5b4a⟧",
            "Hi\n⟦https://example.com/password/reset/9f8e7d6c5b4a9f8e7d6c5b4a9f8e7d6c5b4a\n9f8e7d6c5b4a⟧\nThanks",
        ],
    );
}

#[test]
fn a_link_is_masked_for_the_words_around_it_in_each_language() {
    for words in [
        "Click here to reset your password:",
        "Use this link to sign in.",
        "Please confirm your email address:",
        "Hier können Sie Ihr Passwort zurücksetzen:",
        "Voici votre lien de connexion :",
        "Restablece tu contraseña:",
        "Reimposta la password:",
        "Redefinir senha:",
        "Stel je wachtwoord opnieuw in:",
        "Återställ ditt lösenord:",
        "Zresetuj hasło:",
        "Ссылка для входа:",
        "Şifrenizi sıfırlayın:",
        "パスワードを再設定してください。",
        "请点击链接登录：",
        "비밀번호 재설정:",
        "إعادة تعيين كلمة المرور:",
    ] {
        let link = "⟦https://t.example/c/9f8e7d6c5b4a⟧";
        check(mask::LINK, &[&format!("Hi\n{words} {link}"), &format!("Hi\n{words}\n\n{link}")]);
    }
}

#[test]
fn other_links_stay() {
    check(
        mask::LINK,
        &[
            "Reset your password\nGo on ⟦https://t.example/track/click/9f8e7d6c5b4a⟧\n\nHelp https://t.example/c/1a2b3c4d5e6f\nhttps://example.com/about",
            "News\nRead more https://t.example/c/9f8e7d6c5b4a\nSign in https://t.example/c/1a2b3c4d5e6f",
            "Your password was changed\nIf this was not you, reset your password: https://example.com/forgot-password",
            "Your order\nConfirm your order: https://shop.example/orders/55120934",
            "Tips\nhttps://example.com/blog/how-to-reset-a-password?utm_campaign=20270104abc",
            "Hi\nhttps://example.com/unsubscribe?token=9f8e7d6c5b4a",
        ],
    );
}
