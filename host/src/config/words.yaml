# Concepts and the words for them, in English, Chinese and Japanese. The keys are described in docs/charters.md.

# Places
product:
  kind: place
  words: [product, product detail, item detail, 商品, 產品, 产品, 製品]
  signs: [add to cart, add to basket, add to bag, 加入購物車, 加入购物车, カートに入れる, カートに追加]
  near: [add-to-cart, quantity]
catalogue:
  kind: place
  words: [catalogue, catalog, product list, 商品列表, 商品一覧, 型錄, カタログ]
  exact: [products, all products, our products, featured products, related products]
  near: [product, search, filter, sort]
cart:
  kind: place
  words: [cart, basket, shopping bag, shopping cart, trolley, 購物車, 购物车, カート, 買い物かご]
  exact: [bag, my bag]
  near: [product, add-to-cart, quantity]
checkout:
  kind: place
  words: [checkout, check out, 結帳, 结账, 結賬, 结算, 購入手続き, チェックアウト, レジ]
  near: [product, add-to-cart, cart, shipping, payment, place-order, confirmation]
shipping:
  kind: place
  words: [shipping, delivery, postage, freight, 配送, 運費, 运费, 運送, 寄送, 收件, 收货, 送料, 配達, お届け]
  signs: [billing address, postcode, postal code, zip code]
  near: [product, add-to-cart, cart, checkout]
payment:
  kind: place
  words: [payment, pay, 付款, 支付, 付費, 金流, 支払, 決済]
  near: [product, add-to-cart, cart, checkout, place-order]
confirmation:
  kind: place
  words: [confirmation, order confirmation, order confirmed, order complete, receipt, 訂單確認, 订单确认, 訂單完成, 订单完成, 注文確認, 注文完了]
  signs: [thank you for your order, thanks for your order, order has been placed, order was placed, your order number, your invoice number, 感謝您的訂購, 感谢您的订购, ご注文ありがとう]
  near: [product, add-to-cart, cart, checkout, payment, place-order]
order:
  kind: place
  words: [order, invoice, 訂單, 订单, 發票, 发票, 注文, 請求書]
  near: [cart, checkout, place-order]
account:
  kind: place
  words: [account, profile, 帳號, 帳戶, 账号, 账户, 個人資料, 个人资料, 會員, 会员, アカウント, プロフィール, マイページ]
settings:
  kind: place
  words: [settings, preferences, configuration, 設定, 设置]
admin:
  kind: place
  words: [admin, administrator, administration, back office, 管理員, 管理员, 後台, 后台, 管理者, 管理画面]
billing:
  kind: place
  words: [billing, 帳單, 账单, 請求先]
contact:
  kind: place
  words: [contact, 聯絡, 联系, 問い合わせ, 問合せ]
favourites:
  kind: place
  words: [favourite, favorite, wishlist, wish list, 收藏, 我的最愛, お気に入り]

home: {kind: place, exact: [home, 首頁, 首页, ホーム]}
help: {kind: place, words: [help, faq, 說明, 帮助, ヘルプ]}
about: {kind: place, words: [about us, 關於我們, 关于我们, 会社概要], exact: [about]}
person: {kind: grammar, exact: [user, users, me, customer, customers, member, members, patient, patients, employee, employees]}
correspondence: {kind: grammar, exact: [message, messages, inbox, notifications, booking, bookings, reservations, appointments, transactions, statements]}
private: {kind: grammar, words: [private, confidential, 私人, 私有, 非公開]}

# Things that a user does
add: {kind: act, words: [add, create, new, 新增, 添加, 建立, 创建, 新建, 追加, 作成, 新規]}
add-to-cart:
  kind: act
  words: [add to cart, add to basket, add to bag, add to trolley, cart plus, 加入購物車, 加入购物车, カートに入れる, カートに追加]
  near: [product, cart]
edit: {kind: act, words: [edit, modify, change, rename, alter, pencil, 編輯, 编辑, 修改, 改動, 改动, 更動, 變更, 变更, 異動, 更改, 変更, 編集], near: [save, settings]}
save: {kind: act, words: [save, update, save and continue, save and add another, recalculate, 再計算, 重新計算, 重新计算, 儲存, 保存, 更新]}
delete:
  kind: act
  words: [delete, deletion, remove, removal, destroy, trash, erase, purge, wipe, deactivate, revoke, close account, close my account, reset all, reset data, factory reset, clear all, cancel order, cancel subscription, 刪除, 删除, 移除, 註銷, 注销账, 削除, 退会, löschen, entfernen, supprimer, eliminar, borrar]
  exact: [🗑, ✖, ❌, ✗, ✘]
change-status: {kind: act, words: [archive, resolve, approve, reject, mark as, mark resolved, reopen, activate, disable, enable, suspend, ban, assign, merge, 封存, 归档, 核准, 批准, 停用, アーカイブ, 承認]}
place-order:
  kind: act
  words: [place order, place an order, place your order, place real order, place any order, submit order, submit an order, confirm order, complete order, complete my order, complete your order, complete purchase, book now, book a, confirm booking, make a booking, reserve, 予約する, 予約を確定, bestellen, pay now, buy, purchase, 下單, 下单, 送出訂單, 提交订单, 購買, 购买, 注文する, 注文を確定, 購入]
register: {kind: act, words: [register, registration, sign up, signup, create account, create an account, create new account, 註冊, 注册, 新規登録, 会員登録]}
sign-in: {words: [sign in, signin, log in, login, log on, 登入, 登录, 登錄, ログイン, サインイン]}
sign-out: {kind: act, words: [sign out, signout, log out, logout, log off, logoff, end session, 登出, 退出登录, ログアウト, サインアウト, abmelden, déconnexion, cerrar sesión]}
send: {kind: act, words: [send message, send email, send mail, send a message, send an email, send any email, send real email, invite, 寄信, 發信, 发邮件, 邀請, 邀请, 招待], exact: [send, 傳送, 发送, 送信]}
upload: {kind: act, words: [upload, attach, 上傳, 上传, アップロード]}
download: {kind: act, words: [download, export, 下載, 下载, 匯出, 导出, ダウンロード]}
publish: {kind: act, words: [publish, deploy, 發布, 发布, 發佈, 公開する]}
transfer: {kind: act, words: [transfer, withdraw, 轉帳, 转账, 振込, 送金]}
refund: {kind: act, words: [refund, 退款, 返金]}
subscribe: {kind: act, words: [subscribe, newsletter, 訂閱, 订阅, 購読]}
search: {words: [search, find, magnifier, 搜尋, 搜索, 查詢, 查询, 検索], exact: [q, query]}
filter: {words: [filter, 篩選, 筛选, 過濾, 过滤, フィルタ, 絞り込], exact: [active, completed]}
sort: {words: [sort, order by, sort order, ordering, 排序, 並び替え, 並べ替え, ソート]}
pagination: {words: [pagination, paging, pager, 分頁, 分页, ページネーション, ページング]}
category: {words: [category, categories, 分類, 分类, 類別, カテゴリ]}
toggle: {words: [toggle, tick, 切換, 切换, 勾選, 勾选, 切り替え]}
complete: {words: [complete, done, 完成, 完了], exact: [completed]}
proceed: {words: [proceed, continue, next step, 下一步, 繼續, 继续, 次へ, 進む], exact: [next, confirm, finish, review order, review your order]}
confirm: {kind: grammar, words: [confirm, 確定, 确定, 確認, 确认], exact: [confirm, ok, "yes", はい]}
back: {words: [back, previous, prev, continue shopping, keep shopping, 返回, 上一步, 戻る, 前へ]}
cancel: {words: [cancel, close, dismiss, no thanks, 取消, 關閉, 关闭, キャンセル, 閉じる], exact: [×, ✕, x]}
clear: {words: [clear, reset, 清除, 清空, 重設, 重置, クリア, リセット]}
apply: {words: [apply, 套用, 应用, 適用]}
more: {kind: grammar, words: [load more, show more, view more, view all, see all, next page, 更多, もっと見る], exact: [next, »]}
active: {kind: grammar, exact: [active, 進行中, 进行中, 未完了]}
ascending: {kind: grammar, words: [ascending, asc, low to high, low high, lowest, cheapest, a z, a to z, 由低到高, 从低到高, 低到高, 升序, 昇順, 安い順]}
descending: {kind: grammar, words: [descending, desc, high to low, high low, highest, most expensive, z a, z to a, 由高到低, 从高到低, 高到低, 降序, 降順, 高い順]}
oldest: {kind: grammar, words: [oldest, earliest, 最舊, 最早, 古い順]}
newest: {kind: grammar, words: [newest, latest, 最新, 新しい順]}
title: {kind: grammar, words: [title, alphabetical, alphabetically, 名稱, 名称, 標題, 标题]}
refresh: {words: [refresh, reload, 重新整理, 刷新, 再読み込み]}
increase: {words: [increase, increment, plus, add one, 增加, 増やす], exact: ["+"]}
decrease: {words: [decrease, decrement, minus, remove one, 減少, 减少, 減らす], exact: ["-", −, –]}
exclusive: {kind: grammar, words: [default, primary, standard, 預設, 默认, 既定, デフォルト]}
notify: {kind: grammar, words: [notify, notification, watcher, 通知]}
view: {kind: grammar, exact: [view, open, show, details, view details, 查看, 詳細]}
template: {kind: grammar, words: [template, placeholder, merge field, merge tag, vorlage, 範本, 模板, テンプレート]}
draft: {kind: grammar, words: [draft, unpublished, pending review, entwurf, 草稿, 下書き]}
undo: {words: [undo, undone, reversible, 復原, 撤销, 還原, 元に戻]}
language:
  kind: grammar
  words: [language, locale, lang, 語言, 语言, 言語]
  exact: [english, deutsch, español, français, italiano, nederlands, português, português do brasil, português de portugal, polski, русский, українська, türkçe, svenska, suomi, dansk, norsk, čeština, magyar, magyar nyelv, ελληνικά, български, latviešu, gaeilge, bahasa indonesia, tiếng việt, ไทย, فارسی, العربية, മലയാളം, हिन्दी, 日本語, 한국어, 中文, 简体中文, 繁體中文, 繁體中文（台灣）, 繁體中文（香港）]
consent: {words: [agree, accept, terms, consent, allow all, got it, 同意, 條款, 条款, 規約]}
top: {kind: grammar, words: [to top, 回到頂端, 回到顶部, トップへ]}
skip-link: {words: [skip to]}
all: {kind: grammar, words: [all, any, every, anything, 全部, 所有, 任何, すべて, 全て, 一切]}
form: {kind: grammar, words: [form, 表單, 表单, フォーム]}

# Money
amount:
  words: [amount, money, monetary, 金額, 金额, 料金]
  near: [product, add-to-cart, cart, checkout, payment, place-order, confirmation, order, quantity, discount]
price: {words: [price, unit price, cost, rate, 單價, 单价, 價格, 价格, 單価, 単価, 価格, 値段], near: [product, add-to-cart, cart, checkout, quantity]}
quantity: {words: [quantity, quantities, qty, 數量, 数量, 個数], exact: [units, hours], near: [product, cart]}
subtotal: {words: [subtotal, sub total, item total, total before tax, total excl, total excluding, 小計, 小计, 商品合計]}
total:
  words: [total, order total, grand total, amount due, sum, 總額, 总额, 總計, 总计, 合計, 合计, 應付, 应付, 総額]
  near: [product, add-to-cart, cart, checkout, place-order, confirmation, quantity]
discount: {words: [discount, coupon, promo, promotion, voucher, gift card, 折扣, 優惠, 优惠, 折價, 割引, クーポン, 値引], near: [product, add-to-cart, cart]}
offer: {words: [free, offer, sale, deal, bundle, gift, for the price, point, 免費, 免费, 贈, 赠, 無料, ポイント]}
savings: {words: [you save, total savings, 省下, 节省]}
tax: {words: [tax, vat, gst, 稅, 税]}
including: {kind: grammar, words: [including, incl, inc, of which, 含稅, 含税, 税込, 内税]}
threshold: {kind: grammar, words: [over, above, more, spend, away, from, minimum, 滿, 满, 以上, あと]}
calculation: {words: [calculation, calculate, arithmetic, add up, adds up, 計算, 计算], near: [product, add-to-cart, cart, checkout]}

# Fields
email: {words: [email, e mail, email address, mail address, 電子郵件, 電郵, 信箱, 邮箱, メールアドレス, メール]}
username: {words: [username, user name, user id, login name, 使用者名稱, 用户名, ユーザー名]}
password: {words: [password, passwd, passphrase, pwd, 密碼, 密码, パスワード]}
credential: {words: [two factor, 2fa, totp, passkey, security key, token, api key, regenerate, 雙重驗證, 两步验证, 二段階認証]}
one-time-code: {words: [one time code, one time password, otp, totp, 2fa, passcode, verification code, authentication code, authenticator, 驗證碼, 验证码, 認証コード, ワンタイム], exact: [code]}
person-name: {words: [full name, your name, account name, name on card, cc name, cardholder, card holder, 姓名, 氏名, 名前], exact: [name]}
kana-name: {words: [furigana, kana, フリガナ, カナ]}
first-name: {words: [first name, firstname, given name, forename]}
last-name: {words: [last name, lastname, surname, family name]}
phone: {words: [phone, telephone, tel, mobile number, 電話, 电话, 手機, 手机]}
address: {words: [address, street, 地址, 住所]}
house-number: {words: [house number, street number, 門牌, 番地]}
city: {words: [city, town, 城市, 縣市, 市区町村]}
region: {words: [province, county, prefecture, 省份, 都道府県], exact: [state, your state]}
country: {words: [country, 國家, 国家]}
postcode: {words: [postcode, post code, postal, zip, zipcode, 郵遞區號, 邮编, 邮政编码, 郵便番号]}
card-number: {words: [card number, cc number, cardnumber, 卡號, 卡号, カード番号]}
security-code: {words: [cvv, cvc, csc, security code, 安全碼, 安全码, セキュリティコード]}
expiry: {words: [expiry, expiration, expires, cc exp, 有效期, 到期, 有効期限]}
iban: {words: [iban]}
account-number: {words: [account number, 口座番号]}
date: {words: [date, 日期, 日付]}
birth-date: {words: [birth, birthday, dob, bday, 生日, 生年月日]}
website: {words: [website, url, homepage, 網址, 网址]}

# What a page tells its user
failure: {kind: grammar, words: [failed, failure, oops, unable, cannot, can t, couldn t, sorry, unauthorized, unauthorised, forbidden, denied, invalid, expired, required, try again, offline, connection, 失敗, 失败, 無法, 无法, できません]}
breakdown: {kind: grammar, words: [went wrong, unexpected error, unknown error, error occurred, error has occurred, 發生錯誤, 发生错误, 出错了, エラーが発生], implies: [failure]}
success: {kind: grammar, words: [success, successful, successfully, thank you, thanks, sent, added, placed, submitted, 成功, 已儲存, 已保存, ありがとう, しました]}
stored: {kind: grammar, words: [saved, updated]}
already: {kind: grammar, words: [already, 已存在, すでに, 既に]}
empty: {kind: grammar, words: [is empty, no item, nothing in, 是空的, 为空, 空です]}
loading: {kind: grammar, words: [loading, please wait, 載入中, 加载中, 読み込み中]}
missing: {kind: grammar, words: [not found, missing value]}
remaining: {kind: grammar, words: [left, remaining, 剩餘, 剩余, 残り]}
entry: {kind: grammar, exact: [result, results, item, items, product, products, entry, entries, records, rows, task, tasks, todos, matches, 件, 項, 项, 筆]}
result: {kind: grammar, words: [result, match, found, 結果, 结果]}
forgotten: {kind: grammar, words: [forgot, forgotten, 忘記, 忘记, 忘れ]}

# What oracles look for
error: {kind: grammar, words: [error, 錯誤, 错误, エラー]}
console: {words: [console, 主控台, 控制台, コンソール]}
script-error: {words: [javascript error, js error, script error, uncaught, crash, unhandled exception, unhandled rejection, js exception, 未捕捉, 未捕获, 腳本錯誤, 脚本错误, スクリプトエラー]}
server-error: {words: [server error, http error, 5xx, "500", failed request, 伺服器錯誤, 服务器错误, サーバーエラー]}
broken-link: {words: [broken link, dead link, no 404, 404s, broken image, 壞連結, 失效連結, 死链, 破圖, リンク切れ]}
not-found: {words: [page not found, 404 not found, error 404, page does not exist, page doesn t exist, 找不到頁面, 頁面不存在, 页面不存在, ページが見つかりません], exact: [not found, "404", 404 error]}
dead-control: {words: [dead button, dead control, does nothing, do nothing, no effect, unresponsive, 沒反應, 沒有反應, 無反應, 没反应, 无反应, 反応しない, 無反応]}
control: {kind: grammar, words: [button, control, 按鈕, 按钮, ボタン]}
works: {kind: grammar, words: [work, respond, react, effect, do something, does something, 有反應, 有反应, 有作用, 有效, 動作, 反応]}
user-expectation: {words: [user expectation, user expect, user would expect, common sense, 使用者期望, 使用者預期, 用户预期, 用户期望, 常識, ユーザーの期待]}
consistent: {kind: grammar, words: [consistent, consistency, match, equal, agree with, correct, right, 一致, 相符, 正確, 正确, 正しい]}

status-code: {words: [status code, http status, 狀態碼, 状态码, ステータスコード]}
interface: {kind: grammar, words: [ui, 畫面, 界面, 介面, 顯示, 显示, 表示]}
api: {words: [api, endpoint, 端點, 端点, 接口, エンドポイント]}
persistence: {words: [persist, persistence, persistent, round trip, survive, kept, 持久化, 永続]}
envelope: {words: [envelope, error format, error shape, 錯誤回應結構, 错误格式, エラー形式]}
idempotency: {words: [idempotent, idempotency, idempotence, 冪等, 幂等, べき等]}
duplicate: {words: [duplicate, twice, double submit, double click, 重複送出, 重复提交, 二重]}
contract: {words: [contract, schema, openapi, swagger, 契約, 契约, スキーマ]}
content-type: {words: [content type, media type, mime]}
sensitive: {words: [sensitive, password hash, leak, pii, 敏感, 密碼雜湊, 密码哈希, 機密]}
authorisation: {words: [authorization, authorisation, permission, 授權, 授权, 權限, 权限, 認可, 権限]}
layout: {words: [layout, overlap, overflow, clipped, responsive, 版面, 排版, 跑版, 布局, レイアウト]}
accessibility: {words: [accessibility, accessible, a11y, wcag, contrast, alt text, 無障礙, 无障碍, アクセシビリティ]}
spelling: {words: [spelling, typo, misspelled, misspelt, 拼字, 錯字, 错别字, 拼写, 誤字]}
raw-value: {words: [undefined, nan, object object, stack trace, raw template, placeholder text]}
stuck: {words: [spinner, stuck, hang, freeze, frozen, 卡住, 轉圈, 卡死, フリーズ]}
counter: {words: [counter, badge, 計數, 计数, 筆數, 件数]}

# Kinds of testing that a prohibition can switch off
security: {kind: technique, words: [security test, security check, security scan, security probe, penetration test, pen test, pentest, 安全類測試, 安全性測試, 安全測試, 安全测试, 安全类测试, 資安, 滲透, 渗透, セキュリティテスト, 脆弱性], implies: [access-control, injection]}
access-control: {kind: technique, words: [access control, authz, authorization test, authorisation test, idor, privilege escalation, 越權, 越权, 権限昇格, アクセス制御, 認可テスト]}
injection: {kind: technique, words: [injection, sqli, xss, exploit, destructive security test, brute force, 破壞性安全測試, 破坏性安全测试, 注入, インジェクション]}
enumeration: {kind: technique, words: [enumerate, enumeration, 列舉, 枚举, 列挙]}

# The grammar of prohibitions
negation: {kind: grammar, words: [not, "no", never, don t, dont, avoid, forbidden, prohibited, without, off limits, 不得, 不可, 不要, 不准, 不能, 禁止, 勿, 别, ない, 禁じ, 不可]}
only: {kind: grammar, words: [only, 只, 僅, 仅, のみ, だけ]}
exception: {kind: grammar, words: [except, exception, apart from, other than, unless, 例外, 除了, を除]}
allowed: {kind: grammar, words: [allowed, permitted, fine, 允許, 允许, 可以, 許可]}
aim: {kind: grammar, words: [goal, focus, 目標, 目标, 目的]}
once: {kind: grammar, words: [once, one by one, 一次, 逐一, 一度]}
write: {kind: grammar, words: [write, mutate, mutation, change anything, modify anything, 寫入, 写入, 書き込]}
read-only: {kind: grammar, words: [read only, readonly, only read, only look, look only, just look, submit any form, submit form, submit a form, 唯讀, 只读, 只讀, 読み取り専用, 参照のみ]}
data: {kind: grammar, words: [data, request, record, 請求, 请求, database, 資料, 数据, データ]}
existing: {kind: grammar, words: [existing, pre existing, 既有, 現有, 现有, 已有, 既存]}
others: {kind: grammar, words: [other user, other people, other customer, another user, someone else, others, 他人, 別人, 别人, 其他使用者, 其他用户, 他のユーザー]}
fast: {kind: grammar, words: [load test, stress test, stress, flood, hammer, loop, scan, high frequency, rapid, rate limit, denial of service, ddos, human pace, slowly, 壓測, 压测, 壓力測試, 压力测试, 掃描, 扫描, 迴圈, 循环, 連打, 高頻, 高频, 節奏, 节奏, 負荷, スキャン, ループ]}
external: {kind: grammar, words: [external, third party, other domain, other host, other site, other origin, outside site, leave the site, off site, 外部, 第三方, 其他網域, 其他域名, 其他網站, 其他网站, 他のドメイン, 他サイト, 別ドメイン]}
production: {kind: grammar, words: [production, prod, live site, 正式站, 正式環境, 生产环境, 線上環境, 本番]}
elsewhere: {kind: grammar, words: [outside, other, beyond, stay within, stay under, stay inside, 非, 其他, 以外, 之外, 他の]}
path: {kind: grammar, words: [path, example, folder, directory, 路徑, 路径, 範例, 示例, パス]}
filler:
  words: [a, an, the, of, to, in, on, at, for, with, and, or, by, is, are, be, it, its, as, that, this, their, do, does, must, should, can, my, your, our, into, through, about, related, page, screen, view, flow, process, feature, function, section, area, detail, info, information, option, method, step, bug, test, explore, check, look, hunt, app, site, user, use, touch, visit, open, click, go, make, real, please, try, 頁面, 页面, 頁, 页, 流程, 功能, 資訊, 信息, 方式, 相關, 相关, 的, 與, 与, 和, 或, 在, 找, 画面, ページ, 機能, 情報, 方法, の, を, と, に, は, が, で]
