//! The words that the rules look for, by meaning.
//!
//! Entries are in lower case and end at a comma. A `*` lets a word go on at that side. In scripts
//! that join their words (Arabic, Chinese, Japanese, Korean) every entry may go on at both.

/// A code of any kind.
pub(super) const CODE: &str = "*code, *codes, pin, otp, totp, tan, mtan, smstan, digit*, \
    verification number, security number, security token, login token, sign-in token, access token, \
    security key, verification token, *stellige*, einmalpin, chiffres, código*, codigo*, dígitos, \
    clave, codice, codici, cifre, *cijferige, *kod, *koden, *kode, *koodi*, kodu*, kodem, kód*, \
    cod, codul, *siffrig*, *cyfrowy, haneli, код, кода, коду, кодом, коды, пин, κωδικ*, mã, \
    コード, 認証番号, 確認番号, 暗証番号, 認証キー, ワンタイムパスワード, 验证码, 驗證碼, 校验码, \
    动态码, 動態碼, 安全码, 安全碼, 确认码, 確認碼, 认证码, 認證碼, 登录码, 登入碼, 激活码, 授权码, \
    代码, 代碼, 口令, 코드, 인증번호, 인증 번호, 확인번호, 확인 번호, 보안번호, رمز, كود, کد, קוד, \
    कोड, ओटीपी, รหัส";

/// What marks a code or a link as good for one use.
pub(super) const ONCE: &str = "one-time, one time, onetime, one‑time, single-use, single use, otp, \
    totp, 2fa, mfa, two-factor, two factor, 2-factor, two-step, 2-step, multi-factor, temporary, \
    security code, security number, security token, authorization code, \
    authorisation code, recovery code*, backup code*, steam guard, passwordless, magic, tan, mtan, \
    smstan, einmal-*, einmalc*, einmalk*, einmalp*, einmall*, einmalig*, sicherheitscode, \
    zugangscode, freigabecode, zwei-faktor*, temporär*, vorläufig*, usage unique, temporaire, \
    provisoire, code de sécurité, code d'accès, code d’accès, deux facteurs, magique, un solo uso, \
    uso único, temporal, código de seguridad, código de acceso, clave dinámica, dos pasos, mágico, \
    monouso, usa e getta, temporane*, codice di sicurezza, due fattori, magico, temporári*, \
    código de segurança, código de acesso, duas etapas, eenmalig*, beveiligingscode, toegangscode, \
    tijdelijk*, tweestaps*, magische, engångs*, engangs*, säkerhetskod*, tillfällig*, tvåstegs*, \
    magisk*, kertakäyt*, jednorazow*, jednoráz*, kod bezpieczeństwa, kod zabezpieczający, \
    kod dostępu, tymczasow*, autoryzac*, одноразов*, временный, код безопасности, код доступа, \
    двухфактор*, tek kullanımlık, tek seferlik, güvenlik kod*, geçici, sihirli, ワンタイム, \
    セキュリティコード, セキュリティ コード, パスコード, 段階認証, 仮パスワード, マジックリンク, 一次性, \
    动态码, 动态密码, 动态口令, 動態碼, 動態密碼, 安全码, 安全碼, 安全代码, 临时密码, 臨時密碼, 일회용, \
    보안 코드, 보안코드, 임시 비밀번호, 매직 링크, لمرة واحدة, رمز الأمان, المؤقت, ओटीपी";

/// Signing in.
pub(super) const SIGN_IN: &str = "sign in, sign-in, signin, sign into, signing in, signed in, sign you in, \
    sign me in, sign on, log in, log-in, login*, log into, logging in, log you in, log me in, logon, \
    log on, access your account, \
    melden sie sich, melde dich, anmeld*, anzumelden, einlogg*, einzuloggen, connexion, connecter, \
    connectez*, iniciar sesión, inicia sesión, inicie sesión, inicio de sesión, acceder, acceso, \
    ingresar, accedi, accedere, accesso, iniciar sessão, início de sessão, entrar, acessar, acesso, \
    inlog*, in te loggen, aanmeld*, aan te melden, logga in, logg inn, log ind, kirjau*, zalog*, \
    logowani*, přihl*, вход*, войти, войдите, авторизац*, вхід, входу, увійти, giriş*, oturum aç*, \
    đăng nhập, ログイン, サインイン, 登录, 登入, 登錄, 로그인, الدخول, ورود, התחבר, लॉगिन";

/// Proving who one is.
pub(super) const VERIFY: &str = "verif*, authenticat*, validat*, activat*, identity, authentif*, \
    aktivier*, identität, vérif*, valider, validez, activer, activez, identité, autentic*, valida*, \
    activar, activa, activación, identidad*, attiva*, convalida*, identità, ativa*, activeer, \
    activeren, identiteit, autentiser*, aktiver*, bekreft*, bekræft*, vahvist*, *weryfik*, \
    uwierzyteln*, aktyw*, ověř*, код подтверждения, код для подтверждения, проверочн*, код проверки, \
    верифик*, аутентифик*, актив*, підтвердж*, επαλήθευσ*, doğrula*, etkinleştir*, onay kod*, \
    xác minh, xác thực, 認証, 本人確認, 確認コード, 有効化, 验证, 驗證, 校验, 认证, 認證, 激活, 인증, \
    본인 확인, 확인 코드, 활성화, تحقق, تفعيل, مصادقة, تأیید, אימות, सत्यापन, ยืนยัน";

/// Confirming, which is said of orders as often as of accounts.
pub(super) const CONFIRM: &str = "confirm*, bestätig*, conferm*, bevestig*, bekräft*, potwierd*, \
    подтвер*, onayla*, 確認, 确认, 확인, تأكيد";

/// A password.
pub(super) const PASSWORD: &str = "password*, passphrase, *passwort*, *kennwort*, mot de passe, \
    contraseña*, senha*, palavra-passe, *wachtwoord*, *lösenord*, *passord*, adgangskode*, \
    salasan*, hasł*, hesl*, парол*, şifre*, parola*, mật khẩu, パスワード, 密码, 密碼, 비밀번호, 암호, \
    كلمة المرور, كلمة مرور, كلمة السر, סיסמ, पासवर्ड";

/// What is done to a lost password.
pub(super) const RESET: &str = "reset*, forgot*, recover*, new password, set your password, \
    set a password, create a password, create your password, choose a password, change password, \
    change your password, change my password, update your password, unlock*, *zurücksetz*, \
    zurückzusetzen, setzen sie, vergessen, neues, festleg*, wiederherstell*, réinitialis*, oublié, \
    nouveau mot, récupér*, restablec*, restablez*, recuper*, olvid*, nueva contraseña, cambiar, \
    reimpost*, ripristin*, dimenticat*, nuova password, redefin*, repor, reposição, esquec*, \
    nova senha, nova palavra, opnieuw in*, herstel*, vergeten, nieuw wachtwoord, återställ*, glömt, \
    nytt lösenord, tilbakestill*, nulstil*, zreset*, odzysk*, nowe hasło, nowego hasła, obnov*, \
    сброс*, восстанов*, новый пароль, смены пароля, скид*, скинути, sıfırla*, yeni şifre*, yenile*, \
    đặt lại, 再設定, リセット, 再発行, 新しいパスワード, 重置, 重设, 重設, 找回, 新密码, 재설정, 초기화, \
    새 비밀번호, تعيين, استعادة, איפוס, रीसेट";

/// An account or its address.
pub(super) const ACCOUNT: &str = "account*, email, e-mail*, identity, registration, sign-up, signup, \
    device, *konto*, registrierung, compte, inscription, courriel, cuenta, correo, registro, conta, \
    cadastro, registrazione, registratie, e-post*, konta, rejestrac*, аккаунт*, учётн*, учетн*, \
    почт*, регистрац*, hesab*, hesap*, アカウント, メールアドレス, 登録, 账户, 帐户, 账号, 帐号, 帳戶, \
    帳號, 邮箱, 電子郵件, 注册, 계정, 이메일, 가입, حساب, بريد";

/// A link or a button.
pub(super) const LINK: &str = "*link, *linken, linku, linki*, button, url, schaltfläche, lien, bouton, \
    enlace, vínculo, botón, pulsante, botão, ligação, knop, *länk*, knappen, przycisk*, ссылк*, \
    кнопк*, посилання, bağlantı*, düğme*, リンク, ボタン, 链接, 連結, 按钮, 按鈕, 링크, 버튼, رابط, الزر";

/// The warnings that come with a secret.
pub(super) const WARNING: &str = "expire*, valid for, minutes, not share, never share, don't share, \
    don’t share, didn't request, didn’t request, did not request, only be used once, minuten, gültig, \
    niemandem, nicht weiter, nicht angefordert, valable, partagez, communiquez, minutos, caduca*, \
    expira*, compartas, comparta, minuti, scade*, condividere, compartilhe, partilhe, verloopt, \
    geldig, niemand, minuter, giltig, dela inte, dela aldrig, minut*, wygas*, wygaś*, nikomu, минут*, \
    никому, действител*, dakika*, paylaşma*, 有効期限, 分間, 分以内, 心当たり, 分钟, 分鐘, 泄露, 请勿, \
    請勿, 분간, 분 동안, 분 이내, 분 후, 만료, 타인, دقائق, دقيقة, لا تشارك, صلاحية";

/// Typing something in.
pub(super) const ENTER: &str = "enter, type, use, input, geben sie, gib, eingeben, verwende*, saisi*, \
    entrez, utilisez, introduce, introduzca, ingresa, ingrese, usa, inserisci, inserire, digite, insira, \
    introduza, voer, gebruik, ange, använd, wpisz, wprowadź, użyj, введите, введи, используйте, girin*, \
    kullanın, 入力, 输入, 輸入, 입력, أدخل, إدخال, استخدم";

/// What other numbers are called. The words inside one of these do not count.
pub(super) const LABEL: &str = "[masked code], [masked link], order, orders, invoice, receipt, \
    tracking, shipment, parcel, booking, reservation, flight, ticket, case, reference, ref, customer, \
    account number, account no, account id, user id, member*, ending, ending in, ends in, card, phone, \
    tel, call, fax, ext, suite, box, room, version, build, issue, model, sku, serial, policy, \
    id:, id is, id #, transaction id, pr, port, trip, check-in, hotel, % off, offer, sale, \
    flug*, angebot*, offre, vuelo, oferta, volo, offerta, voo, vlucht, aanbieding, erbjudande, рейс, \
    uçuş*, kampanya*, 航班, 항공편, \
    promo*, coupon*, voucher*, discount*, promo code*, promotion code, promotional code, coupon code*, \
    voucher code, discount code*, offer code, gift code, referral code, checkout, zip, zip code, \
    postal code, postcode, post code, area code, country code, dial code, error, error code*, \
    status code*, exit code, source code, qr code, qr-code, barcode, bar code, dress code, sort code, \
    swift code, tax code, product code, item code, tracking code, booking code, reservation code, \
    code review, code of conduct, unicode, encode, decode, vs code, meeting id, track, door code, gate code, \
    türcode, portkod*, deurcode, digicode, \
    bestell*, auftrag*, rechnung*, sendung*, buchung*, kunden*, telefon*, gutschein*, rabatt*, \
    aktionscode, fehlercode, plz, commande, facture, suivi, colis, réservation, dossier, client, \
    référence, téléphone, tél, code promo*, code postal, code de réduction, code d'erreur, \
    code client, code de suivi, code de réservation, pedido, factura, fatura, seguimiento, reserva, \
    cliente, referencia, teléfono, tarjeta, localizador, cupón, descuento, código postal, \
    código promocional, código de descuento, código de error, código de reserva, \
    código de seguimiento, ordine, fattura, spedizione, prenotazione, sconto, codice sconto, \
    codice promo*, codice fiscale, codice cliente, codice postale, codice di prenotazione, \
    codice prenotazione, codice di tracciamento, codice ordine, encomenda, rastre*, cupom, desconto, \
    cartão, cep, código de rastre*, código de desconto, código do pedido, factuur*, klant*, \
    boeking*, reserver*, korting*, actiecode, foutcode, telefoon*, ordernummer, beställning*, \
    faktur*, bokning*, kundnummer, kolli*, spårning*, kampanjkod*, felkod, zamówieni*, przesyłk*, \
    rezerwacj*, rabat*, kod rabatowy, kod pocztowy, kod promocyjny, kod błędu, kod rezerwacji, заказ*, \
    счёт*, счет*, трек*, брон*, телефон*, тел, карт*, промокод*, скидк*, индекс, код ошибки, \
    код бронирования, код заказа, sipariş*, takip, kargo, rezervasyon*, müşteri, indirim*, kupon*, \
    indirim kod*, kupon kod*, posta kod*, takip kod*, hata kod*, rezervasyon kod*, 注文, 請求, 追跡, \
    伝票, 予約, 電話, 会員番号, お客様番号, 受付番号, 問い合わせ番号, クーポン, クーポンコード, \
    エラーコード, 商品コード, qrコード, バーコード, レコード, 订单, 訂單, 发票, 运单, 单号, 快递, 预订, \
    电话, 客服, 热线, 尾号, 邮编, 优惠, 優惠, 优惠代码, 错误代码, 源代码, 주문, 송장, 예약, 전화, 고객센터, \
    고객번호, 쿠폰, 할인, 쿠폰 코드, 할인 코드, 프로모션 코드, 오류 코드, 바코드, طلبك, رقم الطلب, فاتورة, \
    تتبع, شحنة, حجز, هاتف, خصم, رمز الخصم, كود الخصم, كود خصم, الرمز البريدي, رمز الحجز";

/// What other links are called.
pub(super) const ASIDE: &str = "unsubscribe, opt out, preferences, privacy, terms, help, support, \
    contact, faq, learn more, in browser, in your browser, view online, blog, twitter, facebook, \
    instagram, linkedin, youtube, app store, google play, abmelden, abbestellen, datenschutz*, \
    impressum, hilfe*, kontakt*, désabonner, désinscri*, confidentialité, aide, de baja, privacidad*, \
    ayuda, soporte, disiscriviti, annulla l'iscrizione, assistenza, aiuto, descadastr*, ajuda, suporte, \
    afmelden, uitschrijven, hulp, avregistrera*, avsluta prenumeration*, hjälp*, integritet*, wypisz, \
    pomoc*, prywatnoś*, отписаться, помощь, поддержк*, конфиденциальн*, abonelik*, yardım, gizlilik, \
    destek, 配信停止, ヘルプ, プライバシー, お問い合わせ, 退订, 帮助, 隐私, 수신거부, 수신 거부, 도움말, \
    개인정보, إلغاء الاشتراك, مساعدة, الخصوصية";

/// What the address of a secret link has in it.
pub(super) const PATH: &str = "*reset*, *passwor*, *passwd*, *magic*, *verif*, *activat*, \
    recover*, *oobcode*, otp, *login*, log-in, log_in, *signin*, sign-in, sign_in, auth, \
    authenticate, one-time, onetime, *confirmation_token*, confirm-email, confirm_email, \
    *confirmemail*, email-confirm*, email/confirm*, account/confirm*, unlock";

/// The last word before a value is given.
pub(super) const INTRODUCERS: &str =
    ": ： = – — is ist lautet est es è é är er to jest это は が 为 為 是 는 은 هو";

/// What makes the number before it an amount or a date.
pub(super) const UNITS: &str = "% € $ £ ¥ ₽ ₺ ₩ usd eur euro euros gbp chf sek nok dkk pln rub brl try \
    jpy cny krw sar aed kr zł tl руб dollars points miles km kg mb gb px ms 円 元 年 원 년 ريال درهم";

/// What makes the number after it an amount, a year or an identifier.
pub(super) const SIGNS: &str =
    "№ n° nº © 〒 + € $ £ ¥ ￥ ₽ ₺ ₩ usd eur gbp chf sek pln rs. inr no. nr. nr";
