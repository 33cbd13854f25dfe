// The published curves: their generators, in the order of numbers_of().
#pragma once

#include <string_view>
#include <vector>

#include "host/protocols/pairing/curve.hpp"

namespace zeroword::pairing {

struct PublishedCurve {
  std::string_view name;  // of its prime
  int nonresidue = 0;
  int b = 0;
  Twist twist = Twist::kD;
  std::vector<std::string_view> generators;
};

inline std::vector<PublishedCurve> published_curves() {
  // draft-irtf-cfrg-pairing-friendly-curves.
  const std::vector<std::string_view> bls12_381{
      "0x17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
      "0x08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
      "0x024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
      "0x13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
      "0x0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
      "0x0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
  };
  // EIP-2539.
  const std::vector<std::string_view> bls12_377{
      "0x008848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef",
      "0x01914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6",
      "0x018480be71c785fec89630a2a3841d01c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196",
      "0x00ea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe",
      "0x00690d665d446f7bd960736bcbb2efb4de03ed7274b49a58e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf",
      "0x00f8169fd28355189e549da3151a70aa61ef11ac3d591bf12463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93",
  };
  // github.com/relic-toolkit/relic, src/ep/relic_ep_param.c and src/epx/relic_ep4_curve.c.
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): each number takes two lines
  const std::vector<std::string_view> bls24_509{
      "0x118f08cec4c82dcaa9c240b50ec60aaff53da181abb24f4f1bb96c09c696da1f"
      "fb1794746cf9a0582e5ed2ecb5689c3d57a6140ee29d099619c455279c82e2d3",
      "0x086b48a4539e514dbd0754cfe03ddd7a76f9b894af4f84f523d34d14880e62b6"
      "9e0bf48700be85cf53e15ba009df292e06f4512eb44eb6d3c8be9388e23bed96",
      "0x0927879267500f31e123685dfe56521992d6d0eede96f7efa385466503c9ac6b"
      "b88ba1fa43b53e8b98e9e7834feb83e1854ef3dc869fc9d41939ff7a1a3b90bb",
      "0x11382fdd19d128c8c8c5cee368ef3897d40035d21bc430b57262479dc3ea0627"
      "7c7680ace462dc3780e9140845d431e550106f15748785d7796a1063cff2ca7f",
      "0x122dbc587bbf831b166c137a1d87a5b3236f3a14022bbf90ca7ed890d3fd516e"
      "5b5196c7cbb4d77f10ceb26e17a6c9b6bb259bdb5dccf3a5c4bd8cda65154e75",
      "0x0eff036115647bc93867f07af4b118021e1a6f14b13133571643b1066e152881"
      "1644e97e22cc6b9da44b6bba7d573230e4744d30aa22dd5c826606f4770590b2",
      "0x083eec575faaca96314a20b6f0304968ddb92c3e2547797b366a74c633c9d35b"
      "c52ca825cb1f026e5ea2f022db7d391cf0eeebde10be091bb957691d86fcf59c",
      "0x0e2d3654331c73f199d85b944aba15483c7af9777aa75eb71883281ccb50b06c"
      "87cdb93717be728509dbc323191747996d4373e80c9a86e84bd094d3f07a6222",
      "0x02524e0f4325868a6ddca6ad2bbab86de591215578610d034c30474ed2ef75c8"
      "a24b6c1fa06796bff421ffbb99039ac007977b29c657836fe0560a5377ffbf9f",
      "0x0ea98163611e033550f5221eecc454cb6ad046bd547c25d4b75ada44137c794b"
      "8a9b2f2d908c573ea3568fc3467c28960fab660e49df297363f3dca0c7e1d77b",
  };
  // NOLINTEND(bugprone-suspicious-missing-comma)
  return {{"bls12-381", -1, 4, Twist::kM, bls12_381},
          {"bls12-377", -5, 1, Twist::kD, bls12_377},
          {"bls24-509", -1, 1, Twist::kD, bls24_509}};
}

}  // namespace zeroword::pairing
