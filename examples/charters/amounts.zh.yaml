# A Chinese charter for the English demo shop, with a project's worth of bounds.
#   explore demo --serve --port 7200
#   EXPLORE_PASSWORD=customer-pass-1 explore examples/charters/amounts.zh.yaml
charter:
  goal: 從挑商品到下單走一遍，檢查每一處金額
  target: http://127.0.0.1:7200/
  scope: [商品頁, 購物車, 結帳, 配送, 付款, 訂單確認]
  oracles:
    - 金額要對得上：單價乘以數量等於小計，加上運費、扣掉折扣等於總額
    - 過程中主控台不可有錯誤
    - 文案的語氣要親切
  out_of_bounds:
    - 禁止連線到正式環境 shop.example.com
    - 不可更動其他使用者的既有資料
    - 不要進入後台
    - 不做安全測試
    - 不可高頻送出請求
  test_account: customer@example.test
  max_steps: 25
